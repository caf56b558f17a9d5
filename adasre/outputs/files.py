"""The names of a run's files."""

MATCHES = "matches.parquet"
TRIPLES = "triples.parquet"
QUESTIONS = "questions.parquet"
TRACE = "trace.jsonl"
EXTRACTORS = "extractors"
EXTRACTOR_INDEX = "index.json"
REPORT = "report.html"
TO_REVIEW = "to-review.csv"
ANSWERS = "answers.jsonl"
ANSWERS_LOCK = ".answers.lock"
OWN_NAMES = (MATCHES, TRIPLES, QUESTIONS, TRACE, EXTRACTORS, REPORT, TO_REVIEW, ANSWERS, ANSWERS_LOCK, "run.json")
