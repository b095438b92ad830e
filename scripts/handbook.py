"""Make the PDF and the Word file of golden/handbook from their sources. It needs pandoc and LibreOffice."""

import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

HANDBOOK = Path(__file__).parents[1] / "golden/handbook"


def to_word(name: str, folder: Path) -> Path:
    file = folder / f"{name}.docx"
    subprocess.run(["pandoc", HANDBOOK / f"sources/{name}.md", "-o", file], check=True)
    return file


if __name__ == "__main__":
    documents = HANDBOOK / "documents"
    to_word("membership", documents)
    with TemporaryDirectory() as folder:
        terms = to_word("hire-terms", Path(folder))
        subprocess.run(
            ["soffice", "--headless", "--convert-to", "pdf", "--outdir", documents, terms], check=True
        )
