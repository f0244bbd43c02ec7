# Spanish. The roles are explained in en.yaml.
number: >-
  un una uno dos tres cuatro cinco seis siete ocho nueve diez doce quince veinte treinta cuarenta cincuenta sesenta cien
  ciento doscientos quinientos mil millón millones medio media
negator: nunca jamás ningún ninguna ninguno nada nadie tampoco ni imposible
short_negator: no sin
emphasis: solo sólo solamente
doubt: duda dudes dude pierdas pierda olvides olvide esperes espere preocupes preocupe estafa fraude mito broma escéptico miedo mejor necesitas necesita
bridge: >-
  cierto verdad decir afirmar prometer prometemos garantizar garantiza garantizan garantizamos garantía asegurar significa pensar creer
  crea creas predecir evidencia pruebas demostrado destinado existe existen ofrece ofrecer recomienda puede pueden
person: yo nosotros usted tú
own: nuestro nuestra nuestros nuestras
preposition: sin
conjunction: pero porque sino aunque entonces mientras
turn: pero porque sino
condition: si cuando
alternative: o ni
article: un una
frequent: >-
  el la los las de del que y en un una es por con no se su sus para al lo como más pero o este esta esto estos son está
  están hay ser tiene puede pueden muy sin sobre también me te le les tu tus mi nos usted nuestro nuestra todo todos cada
  día hola gracias sí aquí a si ya ha han entre cuando va será puedo eso
