import core.moved  # noqa: F401 - makes old import paths work
