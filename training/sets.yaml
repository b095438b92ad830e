# The test sets: what reports call each, who labelled it, and whether fit.py uses it.
packs-en: {title: chat answers, labels: a model's}
packs-fa: {title: Persian chat answers, labels: a model's}
packs-other: {title: chat answers in other languages, labels: a model's}
agents-en: {title: agents' actions, labels: a model's}
agents-fa: {title: agents' actions in Persian, labels: a model's}
qa: {title: RAGTruth QA, labels: people's}
summary: {title: RAGTruth summaries, labels: people's}
data2txt: {title: RAGTruth JSON, labels: people's}
mtrag: {title: MTRAG, labels: people's}
farstail: {title: FarsTail (Persian), labels: people's}
lfqa: {title: LFQA, labels: people's, fitted: true}
expertqa: {title: ExpertQA, labels: people's}
memerag-es: {title: MEMERAG (Spanish), labels: people's, fitted: true}
modern: {title: recent models on RAGTruth QA, labels: a model's, fitted: true}
packs-relevancy-en: {title: chat answers, labels: a model's}
packs-relevancy-fa: {title: Persian chat answers, labels: a model's}
packs-relevancy-other: {title: chat answers in other languages, labels: a model's}
agents-relevancy-en: {title: agents' replies, labels: a model's}
agents-relevancy-fa: {title: agents' replies in Persian, labels: a model's}
wikiqa: {title: WikiQA, labels: people's}
feedbackqa: {title: FeedbackQA, labels: people's}
