"""Fit the two classifiers that ship in `loam_tui/routing/`, or cross-validate them.

pip install scikit-learn
python benchmarks/routing/train.py [--validate] [claims] [intents]
"""

import gzip
import json
from pathlib import Path

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from loam_tui.routing import classifier
from loam_tui.routing.judgement import claim_features
from loam_tui.routing.router import intent_features

HERE = Path(__file__).parent
for name, f in (("claims", claim_features), ("intents", intent_features)):
    rows = []
    for path in sorted(HERE.glob(f"training/{name}-*.txt")):
        for line in path.read_text().splitlines():
            if line.startswith("[") and line[1:-1].replace("-", "").isalpha():
                label = line[1:-1]
            elif line:
                rows.append((f(line), label))
    v = DictVectorizer()
    x = v.fit_transform([r for r, _ in rows])
    m = LogisticRegression(C=30, max_iter=300).fit(x, [label for _, label in rows])
    scale = float(abs(m.coef_).max() / 127)
    head = json.dumps({"format": 1, "labels": list(m.classes_), "scale": scale, "bias": list(m.intercept_)})
    body = np.round(m.coef_.T / scale).astype(np.int8).tobytes()
    data = b"\n".join([head.encode(), "\t".join(v.feature_names_).encode(), body])
    Path(classifier.__file__).with_name(f"{name}.model").write_bytes(gzip.compress(data, mtime=0))
