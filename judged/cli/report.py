"""`judged report`."""


def report(run: str = "latest", /) -> int:
    """Write report.html, report.md and junit.xml again. No target or judge is called.

    Args:
        run: A run's folder, id or label, or `latest` (the default); a comparison's folder; or the
            --out of several variants.
    """
    from judged.api import report as api
    from judged.cli.output import show
    from judged.render.console import plain
    from judged.reports.files import JUNIT, MARKDOWN

    for page in api.write_reports(run):
        for path in (page, page.with_name(MARKDOWN), page.with_name(JUNIT)):
            show(plain(str(path)))
    return 0
