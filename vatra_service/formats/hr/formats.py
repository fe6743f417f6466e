from vatra_service.formats.en.formats import DATETIME_FORMAT

__all__ = ["DATETIME_FORMAT"]
