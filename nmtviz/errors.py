"""The one exception that means "your input, not our bug"."""


class UserError(ValueError):
    """Bad input. The message is one line that names the cause, fit to show as it is."""
