// Writes api.d.ts from the OpenAPI document. With --check, it fails if that file is stale.
// The pages come with the server and so know every value. Their enums stay closed, and tsc catches a misspelt phase.

import { readFileSync, writeFileSync } from "node:fs";
import openapiTS, { astToString, COMMENT_HEADER } from "openapi-typescript";

const TYPES = new URL("vatra_service/web/api.d.ts", import.meta.url);

const document = JSON.parse(readFileSync(new URL("docs/openapi.json", import.meta.url), "utf8"));
const { schemas } = document.components;
for (const name of Object.keys(schemas)) schemas[name] = schemas[`Known${name}`] ?? schemas[name];
const types =
  COMMENT_HEADER + astToString(await openapiTS(document, { rootTypes: true, rootTypesNoSchemaPrefix: true }));

if (!process.argv.includes("--check")) writeFileSync(TYPES, types);
else if (readFileSync(TYPES, "utf8") !== types) {
  console.error("api.d.ts is stale: run `make openapi`");
  process.exitCode = 1;
}
