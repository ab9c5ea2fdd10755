"""Running an installation: the processes that `parlour serve` starts, and the operator's tools."""
