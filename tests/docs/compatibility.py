"""Finds what a program that was written against an earlier OpenAPI document would miss in a later one."""

from tests.support.contract import without_additions

_NARROWER = {"minimum": max, "minLength": max, "maximum": min, "maxLength": min}


def breaks(old, new):
    return sorted(set(_Comparison(old, new).everything()))


class _Comparison:
    def __init__(self, old, new):
        self.old, self.new = without_additions(old), without_additions(new)
        had, known = (each["components"]["schemas"] for each in (old, self.old))
        self.may_grow = {name for name in had if had[name] != known[name]}

    def everything(self):
        for name in self.old["components"]["schemas"].keys() - self.new["components"]["schemas"].keys():
            yield f"schema {name} was removed"
        for path, operations in self.old["paths"].items():
            for method, old in operations.items():
                if new := self.new["paths"].get(path, {}).get(method):
                    yield from self._operation(old, new, f"{method.upper()} {path}")
                else:
                    yield f"{method.upper()} {path} was removed"

    def _operation(self, old, new, where):
        if old["operationId"] != new["operationId"]:
            yield f"{where} has another operationId"
        if {} in old.get("security", [{}]) and {} not in new.get("security", [{}]):
            yield f"{where} now requires a token"
        had, has = ({(p["in"], p["name"]): p for p in each.get("parameters", [])} for each in (old, new))
        for key, parameter in had.items():
            if key in has:
                yield from self._schema(parameter["schema"], has[key]["schema"], f"{where} {key[1]}", is_input=True)
            else:
                yield f"{where} {key[1]} was removed"
        for key, parameter in has.items():
            if parameter.get("required") and not had.get(key, {}).get("required"):
                yield f"{where} {key[1]} is now required"
        old_body, new_body = old.get("requestBody", {}), new.get("requestBody", {})
        if new_body.get("required") and not old_body.get("required"):
            yield f"{where} body is now required"
        yield from self._content(old_body, new_body, f"{where} body", is_input=True)
        for status, answer in old["responses"].items():
            if status in new["responses"]:
                yield from self._content(answer, new["responses"][status], f"{where} {status}", is_input=False)
            else:
                yield f"{where} {status} was removed"

    def _content(self, old, new, where, is_input):
        for media_type, content in old.get("content", {}).items():
            if kept := new.get("content", {}).get(media_type):
                yield from self._schema(content["schema"], kept["schema"], where, is_input)
            else:
                yield f"{where} {media_type} was removed"

    def _schema(self, old, new, where, is_input):
        olds, news = _alternatives(self.old, old), _alternatives(self.new, new)
        for name, alternative in olds.items():
            if name in news:
                yield from self._alternative(alternative, news[name], name if name[0].isupper() else where, is_input)
            else:
                yield f"{where}: {name} was removed"
        # A generated client raises on what it does not know, unless its document left room for that.
        if not is_input and old.get("$ref", "").rpartition("/")[2] not in self.may_grow:
            yield from (f"{where} may now be {name}" for name in news.keys() - olds.keys())

    def _alternative(self, old, new, where, is_input):
        if "enum" in old and "enum" in new:
            yield from (f"{where}: {value} was removed" for value in old["enum"] if value not in new["enum"])
            if not is_input and where not in self.may_grow:
                yield from (f"{where} may now be {value}" for value in new["enum"] if value not in old["enum"])
        was_required, is_required = set(old.get("required", [])), set(new.get("required", []))
        if is_input:
            yield from (f"{where}.{name} is now required" for name in is_required - was_required)
            for limit, narrower in _NARROWER.items():
                if limit in new and (limit not in old or narrower(old[limit], new[limit]) != old[limit]):
                    yield f"{where} has a narrower {limit}"
        for name, field in old.get("properties", {}).items():
            if name not in new.get("properties", {}):
                yield f"{where}.{name} was removed"
                continue
            if not is_input and name in was_required - is_required:
                yield f"{where}.{name} may now be left out"
            yield from self._schema(field, new["properties"][name], f"{where}.{name}", is_input)
        if isinstance(old.get("items"), dict):
            yield from self._schema(old["items"], new.get("items", {}), f"{where}[]", is_input)


def _alternatives(document, schema, name=None):
    """What a value may be, by schema name or else by type."""
    if "$ref" in schema:
        name = schema["$ref"].rpartition("/")[2]
        return _alternatives(document, document["components"]["schemas"].get(name, {}), name)
    members = schema.get("anyOf") or schema.get("oneOf") or schema.get("allOf")
    if members and "properties" not in schema:
        return {key: value for member in members for key, value in _alternatives(document, member).items()}
    types = schema.get("type", "anything")
    return {name or each: schema for each in ([types] if isinstance(types, str) else types)}
