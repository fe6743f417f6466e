from django.dispatch import Signal

# With the locked `circle`, before its games are locked. A receiver locks its own rows that name the circle.
deleting = Signal()
