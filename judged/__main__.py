"""`python -m judged`."""

from judged.cli.main import main

main()
