"""What the build holds."""

from pathlib import Path

from . import _core


def show_config() -> None:
    """Prints the version, the compiler, the optional parts and the GPUs' architectures."""
    print(Path(_core.__file__).with_name("config.txt").read_text(), end="")
