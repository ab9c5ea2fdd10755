"""Imported once, by the process that `children` forks from. It must load no game."""

import gc
from importlib import import_module

import django

django.setup()
import_module("web.workshop.answers")
gc.freeze()  # Or each child's first collection would walk, and so copy, all of this.
