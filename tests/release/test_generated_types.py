"""The types that openapi-typescript makes from the published document, used as they come."""

import json
import subprocess
from pathlib import Path

import pytest

from tests.support.stack import PROJECT


def run(program, *arguments):
    done = subprocess.run([PROJECT / "node_modules/.bin" / program, *arguments], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.ci
@pytest.mark.needs("npm")
def test_events_narrow_by_their_type_and_a_move_compiles_only_with_its_own_body(tmp_path):
    example = PROJECT / "examples/socket"
    options = {"noEmit": True, "skipLibCheck": True, "typeRoots": [str(PROJECT / "node_modules/@types")]}
    configuration = {
        "extends": str(example / "tsconfig.json"),
        "compilerOptions": options | {"paths": {"vatra-api": ["./api.d.ts"]}},
        "files": [str(example / "client.ts"), str(Path(__file__).with_name("generated_types.ts"))],
    }
    (tmp_path / "tsconfig.json").write_text(json.dumps(configuration))

    run("openapi-typescript", PROJECT / "docs/openapi.json", "--output", tmp_path / "api.d.ts")
    run("tsc", "--project", tmp_path)
