# German. The roles are explained in en.yaml.
number: >-
  ein eine einen eins zwei drei vier fünf sechs sieben acht neun zehn elf zwölf fünfzehn zwanzig dreißig vierzig fünfzig
  sechzig hundert zweihundert vierhundert fünfhundert tausend million millionen halbe halben
negator: nicht nie niemals kein keine keinen keiner keinem keinerlei nichts niemand weder kaum selten unmöglich
short_negator: ohne
# Deny what stands before them in their clause: "Das heilt Krebs nicht."
late_negator: nicht nie niemals niemand keineswegs
emphasis: nur bloß
doubt: wunder zweifel zweifeln zögern verpassen entgehen vergessen warten sorge sorgen betrug mythos witz scherz skeptisch misstrauisch angst besseres bessere besseren
bridge: stimmt wahr sagen behaupten versprechen garantieren garantie zusichern bedeutet heißt glauben erwarten vorhersagen beweis beweise belege belegt nachgewiesen bestimmt bieten empfohlen
person: ich wir sie du es
own: unser unsere unseren unserem unserer unseres
preposition: ohne
# Join a clause to the one before it, across its comma.
link: dass
conjunction: und aber sondern denn weil doch deshalb daher jedoch obwohl
turn: aber sondern denn weil doch deshalb jedoch
condition: wenn falls warum sobald
alternative: oder noch
article: ein eine einen
frequent: >-
  der die das und ist in den von zu mit sich des auf für nicht ein eine einen einem einer dem im sie es ich wir ihr ihre
  ihnen ihren als auch an werden wird aus er hat haben dass nach bei um am sind noch wie über so zum zur war nur oder aber
  vor bis mehr durch kann können sein bitte danke hallo ja nein hier dieser diese dieses unser unsere kein keine ohne
  sehr täglich pro alle was will also
