appId: org.personalab.app
productName: Persona Lab
directories: { output: dist, buildResources: resources/icons }
icon: resources/icons/icon.png
# Only these packages are left out of the bundle in out/.
files:
  - out/**
  - resources/**
  - specs/**
  - '!node_modules/**/*.{map,d.ts}'
  - '!node_modules/better-sqlite3*/{deps,src}/**'
  - '!node_modules/{node,electron}/**'
# The engine's processes load addons, WebAssembly and prompts as plain files.
asar: false
# SQLite's addon is N-API, and the same binary serves Node and Electron.
npmRebuild: false
publish: null
linux: { target: [AppImage, tar.gz], category: Science, executableName: persona-lab }
mac: { target: dmg, category: public.app-category.education }
win: { target: nsis }
