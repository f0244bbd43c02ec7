# French. The roles are explained in en.yaml.
number: >-
  un une deux trois quatre cinq six sept huit neuf dix onze douze quinze vingt trente quarante cinquante soixante cent
  cents mille million millions demi demie
negator: pas jamais ne aucun aucune rien nul ni impossible rarement
short_negator: sans
emphasis: seulement uniquement
doubt: doute doutez hésitez hésiter manquez manquer ratez rater oubliez attendez inquiétez arnaque escroquerie mythe blague sceptique méfiant peur besoin meilleur meilleure mieux
bridge: >-
  vrai dire dit affirmer prétendre promettre promet promettons garantir garantit garantissent garantissons garantie assurer
  signifie penser croire croyez prévoir prédire preuve prouvé démontré destiné existe offre offrir conseillé recommandé
person: je nous vous il elle ils
own: notre nos
preposition: sans
conjunction: et mais donc car parce puis pourtant cependant alors tandis
turn: mais donc car pourtant cependant
condition: si quand lorsque pourquoi qui
alternative: ou ni
article: de d un une
frequent: >-
  le la les de des du un une et est en que qui dans pour pas sur au aux ce cette ces il elle ils nous vous je ne se son sa
  ses vos votre nos notre avec par plus sans ou mais sont être avez avons peut peuvent très tout tous toutes aussi à d l n
  c qu j y été fait comme jour aucun aucune bonjour merci oui non ici on a me si leur entre chez va vont sera
