appId: app.runback.desktop
productName: Runback
directories:
  output: release
files:
  - dist/**
  - fixtures/sample/sample.zip
  - "!node_modules/@duckdb/node-bindings-*-musl/**"
# DuckDB's native library comes prebuilt, and cannot be loaded from inside the archive.
npmRebuild: false
asarUnpack:
  - node_modules/@duckdb/**
linux:
  category: Development
