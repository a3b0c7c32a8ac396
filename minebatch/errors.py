"""The errors that a user can mend, and the check that refuses oversized results."""


class InputError(ValueError):
    """Bad input. The message is one line that names the cause and what would work."""


class RunError(RuntimeError):
    """A run failed for a reason outside its input, such as a full disk or a lost cluster."""


def require_memory(size: int, what: str) -> None:
    """Refuse at once what would otherwise end in swapping or a killed process."""
    import psutil  # slow to load, and most runs never ask

    available = psutil.virtual_memory().available
    if size > available:
        raise InputError(
            f"{what} would take {size / 1e9:,.1f} GB of memory and {available / 1e9:,.1f} GB is free; ask for less"
        )
