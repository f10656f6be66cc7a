#!/usr/bin/env bash
# Builds the package into dist/. It needs Rust with the target wasm32-unknown-unknown.
#
# WASM_PROFILE=dev gives an engine that is quick to build and slow to run. WASM_RUSTC names another
# compiler for it, if the usual one lacks that target.
set -euo pipefail
cd "$(dirname "$0")"

# build FOLDER PROFILE [CARGO'S OPTIONS]
build() {
    local folder=$1 profile=${WASM_PROFILE:-$2} target=wasm32-unknown-unknown
    RUSTC=${WASM_RUSTC:-rustc} RUSTFLAGS='-C target-feature=+simd128' \
        cargo build --locked --profile "$profile" --target $target --target-dir target/wasm "${@:3}"
    cargo run --locked --quiet --package undercroft-bindgen -- \
        "target/wasm/$target/${profile/dev/debug}/undercroft_js.wasm" "$folder"
}

rm -rf src/wasm src/wasm_slim dist
build src/wasm release
build src/wasm_slim slim --no-default-features
if [[ ${WASM_PROFILE:-} != dev ]]; then
    whole=src/wasm/undercroft_bg.wasm
    npx wasm-opt --strip-debug $whole -o $whole
    # Functions of like names are alike, and so compress best side by side.
    slim=src/wasm_slim/undercroft_bg.wasm
    npx wasm-opt -Oz --reorder-functions-by-name --strip-debug $slim -o $slim
fi

# The engine must run before its types are whole, since it describes its own JSON.
npx tsc --noCheck
cp -r src/wasm src/wasm_slim ../../LICENSE-APACHE ../../LICENSE-MIT dist
node write_types.js
npx tsc
