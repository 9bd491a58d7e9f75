"""Resolve Neo4j and OpenGDS with Maven, and write the lock that finatlas verifies its downloads against."""

import hashlib
import re
import subprocess
import tempfile
from pathlib import Path

NEO4J, GDS = "5.26.30", "2.13.9"
GDS_MODULES = ("proc", "proc-sysinfo", "opengds-extension", "open-model-catalog", "open-write-services")
ROOTS = [("org.neo4j", "neo4j", NEO4J), *(("org.neo4j.gds", module, GDS) for module in GDS_MODULES)]
LOCK = Path(__file__).parents[1] / "src/finatlas/graph/jars.lock"

DEPENDENCY = "<dependency><groupId>{}</groupId><artifactId>{}</artifactId><version>{}</version></dependency>"
POM = f"""<project><modelVersion>4.0.0</modelVersion>
<groupId>finatlas</groupId><artifactId>server</artifactId><version>1</version>
<dependencies>{"".join(DEPENDENCY.format(*root) for root in ROOTS)}</dependencies></project>"""
LISTED = re.compile(r"^\s+(\S+?):(\S+?):jar:(?:([^:\s]+):)?([^:\s]+):(?:compile|runtime):(.+?\.jar)", re.MULTILINE)

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "pom.xml").write_text(POM)
        options = ["-DincludeScope=runtime", "-DoutputAbsoluteArtifactFilename=true", "-DoutputFile=jars.txt"]
        subprocess.run(["mvn", "-q", "-B", "dependency:list", *options], cwd=folder, check=True)
        jars = sorted(LISTED.findall(Path(folder, "jars.txt").read_text()))
    LOCK.write_text(
        "".join(
            f"{group}:{artifact}:{version}:{classifier}:{hashlib.sha256(Path(file).read_bytes()).hexdigest()}\n"
            for group, artifact, classifier, version, file in jars
        )
    )
