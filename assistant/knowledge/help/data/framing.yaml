# Words that put a question without being its subject, so that a passage need not hold them to answer it.
# They are compared by their stems, and count all the same within a topic's phrase, as in "how long".
fr: >-
  possible possibilité proposer proposez offrez existe avoir obtenir trouver prendre prend prenez mettre donner dire
  indiquer expliquer connaître demander question renseignement information info besoin aimerais voulais pouvons
  pourrait puisse pourrai peux faudra faudrait devrais doivent font fera ferai vont aller sera seront serai
  passe passer marche marchent fonctionne fonctionnent procéder procédure démarche politique condition modalité règle
  utiliser choisir conseiller conseillez recommandez meilleur mieux bon bonne exactement environ généralement général
  habituellement normalement moyenne vraiment juste seulement simplement quelque quelques chose certain chaque même
  autre plus moins peu trop assez petit entre vers sous après avant pendant depuis partir dès lors lorsque cas quand où
  combien lequel laquelle sinon car parce oui non rien jamais toujours souvent là ici cet celui celle
  article produit commande achat site ligne client madame monsieur coucou hello avance pardon excusez désolé
  truc machin bidule genre quoi bref voilà hein ben bah euh ok style carrément vrai plutôt moyen droit soi ya
en: >-
  possible possibly able allowed offer provide available need find take make give put go goes going come use using tell
  explain ask wonder wondering question information info details happen happens work works mean means policy process
  procedure rule terms option way kind sort type choose pick recommend best better good right ok okay fine exactly
  roughly usually usual normally typically generally actually really only still already yet ever even again else
  certain something anything someone thing one each every all other another more less most much many over under above
  below between after before during until up out off when where whether while once may might must shall gets getting
  been having doing done won whats hows ive id item product order purchase site website online customer guys quick
  morning afternoon evening sorry
  stuff bit basically literally kinda maybe anyway btw lol um yeah folks mate cheers cant wont isnt doesnt didnt theres thats
