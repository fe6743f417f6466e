"""Each is sent with the `tournament`, in the transaction of the change."""

from django.dispatch import Signal

round_started = Signal()
decided = Signal()  # it has finished, and its last game is over
