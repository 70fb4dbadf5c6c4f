"""Packages that only some functions need."""

import importlib
from typing import Any


def need(module: str) -> Any:
    try:
        return importlib.import_module(module)
    except ImportError as cause:
        package = module.partition(".")[0]
        raise ImportError(f"this needs {package}; install it with: pip install {package}") from cause
