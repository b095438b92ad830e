"""A run's latest probe, in its folder."""

from pathlib import Path

from judged.authoring.probing.records import FORMAT, PROBE, Probe
from judged.records.errors import InputError
from judged.render.blocks import Line, Panel
from judged.store.atomic import write_whole
from judged.store.run_folder import adapter, read_versioned


def store_probe(probe: Probe, folder: Path) -> None:
    from judged.comparison.folder import writing

    with writing(folder / PROBE):
        write_whole(folder / PROBE, [adapter(Probe).dump_json(probe, exclude_none=True)])


def probe_panels(folder: Path) -> list[Panel]:
    """For the run's reports, which must not hang on a damaged file."""
    if not (folder / PROBE).exists():
        return []
    from judged.authoring.probing.view import probe_panel

    try:
        return [probe_panel(read_versioned(folder / PROBE, Probe, FORMAT))]
    except InputError as error:
        return [Panel("Probe", [Line(str(error), "warn")], id="probe")]
