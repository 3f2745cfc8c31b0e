appId: app.runback.desktop
productName: Runback
artifactName: ${name}-${version}-${os}-${arch}.${ext}
icon: electron/resources/icon.png
directories:
  output: release
  buildResources: electron/resources
publish: null

files:
  - dist/**
  - "!dist/{cli.js,program.js,scratch.mjs,.built-*}"
  - fixtures/sample/sample.zip
  - fixtures/lessons/**
  - "!node_modules/**/*-musl/**"
  - "!node_modules/**/*.{map,ts,mts,cts,md}"
  - "!node_modules/**/{dist-es,dist-types}/**"
  - "!node_modules/@azure/*/dist/{browser,esm,react-native}/**"
electronLanguages: [en-US, en]
# The native libraries come prebuilt, and cannot be loaded from inside the archive.
npmRebuild: false
asarUnpack:
  - node_modules/@duckdb/node-bindings-*/**
  - node_modules/@napi-rs/keyring-*/**

electronFuses:
  runAsNode: false
  enableNodeOptionsEnvironmentVariable: false
  enableNodeCliInspectArguments: false
  enableEmbeddedAsarIntegrityValidation: true
  onlyLoadAppFromAsar: true
  grantFileProtocolExtraPrivileges: false
  resetAdHocDarwinSignature: true

# Each system lists Runback under "Open with" for a zip.
mac:
  target: dmg
  category: public.app-category.developer-tools
  fileAssociations:
    - { ext: zip, name: dbt artifacts, role: Viewer, rank: Alternate }
win:
  target: nsis
nsis:
  oneClick: false
  include: electron/resources/open-with.nsh
linux:
  target: [AppImage, deb]
  category: Development
  maintainer: Runback
  mimeTypes: [application/zip]
