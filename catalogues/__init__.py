"""Keeps the catalogues in vatra_service/locale in step with the source. A server needs none of this."""
