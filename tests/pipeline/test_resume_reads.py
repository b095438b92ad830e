"""A run is not resumed after a file that its target read has changed, and is after one that it wrote."""

import json
import py_compile
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import judged

AGENT = """
import atexit, glob, json, os, sqlite3, tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
{at_import}
def answer(message):
    if message == "q1" and os.path.exists("outage"):
        raise ConnectionError("down")
    {in_turn}
    return "fine"
"""


def begin(in_turn="pass", at_import="", run=None):
    Path("agent.py").write_text(AGENT.format(at_import=at_import, in_turn=in_turn))
    cases = [{"id": f"c{n}", "question": f"q{n}"} for n in range(3)]
    Path("suite.json").write_text(json.dumps({"target": "agent.py:answer", "cases": cases}))
    Path("outage").touch()
    assert (run or resume)() == 1
    Path("outage").unlink()


def resume(**options):
    return judged.run(".", judge="none", out="out", resume=True, **options).summary.failed


def write(name, text):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text)


def execute(statement):
    with closing(sqlite3.connect("facts.db")) as database, database:
        database.execute(statement)


@pytest.mark.parametrize(
    ("name", "in_turn", "at_import"),
    [
        ("prompt.txt", "open('prompt.txt').close()", ""),
        ("prompt.txt", "pass", "PROMPT = Path('prompt.txt').read_text()"),
        ("prompt.txt", "os.close(os.open(b'prompt.txt', os.O_RDONLY))", ""),
        ("prompt.txt", "ThreadPoolExecutor().submit(Path('prompt.txt').read_bytes).result()", ""),
        ("views/a.j2", "import jinja2; jinja2.FileSystemLoader('views').get_source(None, 'a.j2')", ""),
        ("prompt.txt", "tempfile.TemporaryFile(dir='.').close(); Path('prompt.txt').read_text()", ""),
        (
            "prompt.txt",
            "with tempfile.TemporaryDirectory() as d: shutil.copy('prompt.txt', d)",
            "import shutil",
        ),
        ("facts.json", "open('facts.json', 'r+').close()", ""),
        ("late.py", "import late", ""),
        (".env", "Path('.env').read_text()", ""),
    ],
)
def test_a_changed_file_is_named_and_the_same_content_is_no_change(name, in_turn, at_import):
    write(name, "MODEL = 1")
    if name.endswith(".py"):
        py_compile.compile(name)
    begin(in_turn, at_import)
    write(name, "MODEL = 2")
    with pytest.raises(judged.InputError, match=rf"has changed since this run began \({name}\)"):
        resume()
    write(name, "MODEL = 1")
    assert resume() == 0


@pytest.mark.parametrize(
    ("in_turn", "new"),
    [
        ("[Path(name).read_text() for name in glob.glob('notes/*.md')]", "notes/b.md"),
        ("__import__('configparser').ConfigParser().read('local.ini')", "local.ini"),
    ],
)
def test_a_new_file_counts_if_the_target_would_have_read_it(in_turn, new):
    write("notes/a.md", "old")
    begin(in_turn)
    write(new, "")
    with pytest.raises(judged.InputError, match=new):
        resume()
    Path(new).unlink()
    for other in ("notes/b.png", "other.py", "other.ini"):
        write(other, "")
    assert resume() == 0


def test_a_file_that_was_edited_during_the_run_leaves_no_version_to_resume_with():
    write("prompt.txt", "old")

    def edit(stage, done, total):
        if done == 1:
            write("prompt.txt", "newer")

    begin("Path('prompt.txt').read_text()", run=lambda: resume(progress=edit))
    for version in ("old", "newer"):
        write("prompt.txt", version)
        with pytest.raises(judged.InputError, match=r"prompt\.txt"):
            resume()


def test_a_database_that_is_only_read_is_an_input():
    execute("create table facts (text)")
    begin("sqlite3.connect('file:facts.db?mode=ro', uri=True).execute('select * from facts')")
    execute("insert into facts values ('new')")
    with pytest.raises(judged.InputError, match=r"facts\.db"):
        resume()


@pytest.mark.parametrize(
    "in_turn",
    [
        "open('state', 'a').write(message); Path('state').read_text()",
        "Path('state').write_text(Path('state').read_text() + message)",
        "with open('state', 'r+') as file: file.write(file.read() + message)",
        "Path('next').write_text(Path('state').read_text() + message); os.replace('next', 'state')",
        "db = sqlite3.connect('facts.db'); db.execute('insert into facts values (1)'); db.commit()",
        "db = sqlite3.connect('new.db'); db.execute('pragma journal_mode=wal'); "
        "db.execute(f'create table {message} (a)')",
        "d = tempfile.TemporaryDirectory(); os.system(f'echo a > {d.name}/a'); "
        "open(f'{d.name}/a'); d.cleanup()",
        "import colorsys; open('/proc/uptime').read(); Path('.env').read_text()",
    ],
)
def test_what_the_target_writes_and_a_renewed_key_do_not_stand_in_the_way(in_turn):
    write("state", "")
    write(".env", "MODEL=a\nSHOP_API_KEY=old\n")
    execute("create table facts (text)")
    begin(in_turn)
    write(".env", "MODEL=a\nSHOP_API_KEY=renewed\n")
    assert resume() == 0
    assert resume() == 0


def test_a_cache_that_is_saved_at_exit_is_the_targets_own(cli):
    def run():
        return cli("run", ".", "--judge", "none", "--out", "out", "--resume").returncode

    write("state", "")
    begin(at_import="atexit.register(Path('state').write_text, Path('state').read_text() + 'more')", run=run)
    assert run() == 0


def test_a_variant_is_held_to_what_an_earlier_one_loaded_for_it():
    write("late.py", "MODEL = 1")
    write("agent.py", "def answer(message):\n    import late\n    return 'fine'\n")
    suite = {"variants": dict.fromkeys("ab", "agent.py:answer"), "cases": [{"question": "Why?"}]}
    judged.run(suite, variant=["a", "b"], judge="none", out="both")
    write("late.py", "MODEL = 22")
    with pytest.raises(judged.InputError, match=r"late\.py"):
        judged.run(suite, variant="b", judge="none", out="both/b", resume=True)
