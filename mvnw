#!/bin/sh
# Runs the pinned Maven where it is unpacked or MVNW_REPOURL says where to get it, else mvn on the PATH.
set -eu
version=3.9.16
dists="${MAVEN_USER_HOME:-$HOME/.m2}/wrapper/dists"
pinned="$dists/apache-maven-$version"
cd "$(dirname "$0")"

if [ ! -x "$pinned/bin/mvn" ] && [ -n "${MVNW_REPOURL:-}" ]; then
  mkdir -p "$dists"
  download=$(mktemp -d "$dists/download.XXXXXX")
  trap 'rm -rf "$download"' EXIT
  curl -fsSL -o "$download/maven.tar.gz" \
    "${MVNW_REPOURL%/}/org/apache/maven/apache-maven/$version/apache-maven-$version-bin.tar.gz"
  tar -xzf "$download/maven.tar.gz" -C "$download"
  mv "$download/apache-maven-$version" "$pinned"
  rm -rf "$download"
fi

if [ -x "$pinned/bin/mvn" ]; then exec "$pinned/bin/mvn" "$@"; fi
if command -v mvn >/dev/null 2>&1; then exec mvn "$@"; fi
echo "mvnw: install Maven 3.8.7 or later, or set MVNW_REPOURL to a Maven repository that has Maven $version." >&2
exit 1
