percent: [pour cent]
is: [est, sont, reste, restent]
periodic: [quotidien, quotidiens, quotidienne, journalier, journaliers, hebdomadaire, hebdomadaires, mensuel, mensuels, mensuelle]
per_period: [(par|chaque|/) (heure|jour|semaine|mois), tous les (jours|mois)]
asks: [est-ce, comment, quel, quelle]
reporting:
  - (méfiez-vous|méfie-toi|se méfier|attention|fuyez|évitez) (de|des|du|d'|à|aux|les|toute|tout)
  - (promesse|promesses|mythe|allégation|allégations) (de|d'|que|selon)
  - (<others>|qui) ...3 (promet|promettent|promettant|prétend|prétendent|affirme|affirment|vante|vantent)
  - (faux|trompeur|illégal|interdit) (de|d'|que)
others: [escroc, escrocs, arnaque, arnaques, fraudeurs, quiconque, charlatans]
refuting: [<is> ...4 (arnaque|escroquerie|mythe|mensonge|faux|fausse|trompeur|signal d'alarme), n'(existe|existent) pas]
