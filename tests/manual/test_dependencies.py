"""pyproject.toml declares whatever the package imports."""

import ast
import sys
import tomllib
from importlib.metadata import packages_distributions
from itertools import chain

from conftest import ROOT
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name


def imported_modules():
    for file in (ROOT / "judged").rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield node.module


def test_every_import_is_declared():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    requirements = chain(project["dependencies"], *project["optional-dependencies"].values())
    declared = {canonicalize_name(Requirement(each).name) for each in requirements}
    provided = {
        module
        for module, distributions in packages_distributions().items()
        if declared.intersection(map(canonicalize_name, distributions))
    }
    imported = {module.partition(".")[0] for module in imported_modules()}
    assert imported - provided - sys.stdlib_module_names - {"judged"} == set()
