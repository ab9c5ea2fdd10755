"""The workshop, which `parlour dev` serves. `parlour serve` loads nothing from this package."""
