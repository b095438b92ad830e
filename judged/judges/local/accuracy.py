"""How well the local judge agrees with people, as scripts/ and benchmarks/ measure it (docs/figures.md)."""

MEASURED = {
    "faithfulness": (
        "Against human labels its risk has an AUROC of 0.87 on RAGTruth QA, 0.82 on RAGTruth summaries "
        "and 0.94 on FarsTail (Persian)."
    ),
    "relevancy": "Against human labels it has an AUROC of 0.90 on WikiQA and 0.78 on FeedbackQA.",
}
