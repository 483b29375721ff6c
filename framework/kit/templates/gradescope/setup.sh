#!/bin/sh
# Gradescope runs this once, as root, when it builds the grader's image.
set -eu
cd "$(dirname "$0")/course"
chmod +x framework/tools/*
command -v make >/dev/null || { apt-get update -qq && apt-get install -y -qq make; }
framework/tools/install-packages build data
make -j2 NVCC=
# Submissions are compiled and run by a spare user, who on an old kernel can read whatever all can.
# course.yaml names the students who have extensions.
chmod -R a+rX ..
chmod go-rwx grading.secret handouts build/share/gradschool/handouts
