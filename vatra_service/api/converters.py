from django.urls.converters import StringConverter


class AnyCaseUuid(StringConverter):
    """Some platforms print UUIDs in capitals."""

    regex = "[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}"

    def to_python(self, value: str) -> str:
        return value.lower()
