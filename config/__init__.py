import core.moved  # noqa: F401 - makes old import paths work

__version__ = "0.1.0"
