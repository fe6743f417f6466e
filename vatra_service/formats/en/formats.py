DATETIME_FORMAT = "Y-m-d H:i e"  # one way to write a time in the admin, with its zone
