# Other ways to put the phrases of wording.fr.yaml; see rewordings.en.yaml.

menu:
  - Décrivez-moi la situation en une phrase, comme « ma lampe est arrivée cassée », ou appuyez sur un bouton.
  - Je m'occupe des retours, des colis et des remboursements, et je peux chercher dans l'aide de la boutique.
  - Un numéro de commande, ou le nom d'un article, est un bon point de départ.
welcome: [Je vous en prie., Tant mieux si j'ai pu vous aider., Il n'y a pas de quoi., Merci à vous de nous avoir écrit., C'est tout naturel.]
okay: [C'est entendu., "D'accord, écrivez-moi au besoin.", Cela me va., Comme vous voudrez., "Parfait, je vous laisse faire."]
bye: [À bientôt., À une prochaine fois., Bonne continuation.]
dropped: ["D'accord, laissons cela aussi.", Je ne vais pas plus loin.]
listening: [Allez-y quand vous voulez., Écrivez-moi quand vous le souhaitez.]
i_am_a_bot:
  - Personne ne tape ces réponses. Je suis un programme aux phrases préparées, et je ne comprends pas tout.
  - Vous parlez toujours à l'assistant automatique de la boutique.
do_not_know:
  - Je n'ai rien trouvé non plus là-dessus dans l'aide de la boutique.
  - Voilà une autre question à laquelle mes informations ne répondent pas.
  - La boutique ne m'a rien indiqué à ce sujet, et je ne ferais que deviner.
not_understood: [Je crains de ne pas vous suivre., Je n'ai pas saisi.]
off_topic: [Cela sort de ce que je connais., Je ne suis d'aucune aide sur ce sujet.]
tell_me_more: [Il me faudrait quelques précisions., Quelques mots de plus m'aideraient.]
still_lost: ["Je ne vous suis toujours pas, hélas.", Le sens m'échappe encore.]
order_not_found: ["Aucune de vos commandes ne porte le numéro {number} : il dépend peut-être d'une autre adresse e-mail."]
glad: ["C'est très aimable, merci."]
apology: ["Pardon, je vois bien que je ne vous apporte pas ce qu'il vous faut.", Vous êtes en droit d'attendre mieux de ma part.]

ask_order:
  - De laquelle de vos commandes parlez-vous ? Appuyez sur son bouton, ou tapez son numéro.
  - Pouvez-vous choisir la commande, ou citer un article qu'elle contenait ?
  - Et cette fois, quelle commande ?
ask_order_number: ["Pouvez-vous taper seulement le numéro, tel qu'il est dans l'e-mail de confirmation ?", "Quel numéro porte la commande ?"]
ask_picker:
  - Je préfère ne pas deviner. Vérifiez ci-dessous ce qui est coché, le nombre et le motif, puis appuyez sur « Voir le montant ».
  - Vérifiez ci-dessous les articles, leur nombre et le motif. Si vous préférez écrire, leur nom et leur nombre suffisent.
  - Vérifiez et complétez les cases et les nombres ci-dessous, ou dites-moi seulement quels articles et combien.
no_return_opened:
  - C'est compris, il n'y aura pas de retour.
  - Très bien, rien ne sera renvoyé.
left_the_return:
  - C'est compris, cette demande est retirée elle aussi.
  - Très bien, j'ai repris cette carte.
ask_item:
  - De quel produit parlez-vous ? Appuyez sur son bouton, ou tapez son nom.
  - Pouvez-vous choisir le produit parmi ceux de la commande ?
  - Et cette fois, quel produit ?
ask_quantity:
  - "Pour « {title} », pouvez-vous me donner seulement un nombre, {most} au plus ?"
  - "Quel nombre, jusqu'à {most}, dois-je indiquer pour « {title} » ?"
ask_reason: ["Pourquoi souhaitez-vous ce retour ? Appuyez sur le bouton le plus proche.", "Pouvez-vous me dire ce qui ne va pas, s'il y a un souci ?"]
ask_address: ["Pouvez-vous écrire l'adresse entière pour la commande {number}, de la rue à la ville ?"]
ask_street: ["Pouvez-vous me donner la rue, avec son numéro ?"]
ask_postcode: ["Pouvez-vous me donner le code postal, puis la ville ?"]
ask_town: ["Pouvez-vous me donner le nom de la ville ?"]
ask_country: ["Pouvez-vous me donner le nom du pays ?"]
ask_swap_item: ["Pouvez-vous choisir l'article à échanger parmi ceux de la commande ?"]
ask_variant: ["Pouvez-vous choisir ce qui doit remplacer « {title} » ?"]
ask_variant_words: ["Pouvez-vous dire en quelques mots ce qui doit remplacer « {title} » ?"]
ask_swap_count: ["Pouvez-vous me donner le nombre à échanger, {most} au plus, pour « {title} » ?"]
ask_product: ["Pouvez-vous nommer le produit, ou le genre d'article auquel vous pensez ?"]
check_the_card: [La dernière carte ci-dessus attend que vous la vérifiiez et la confirmiez., Relisez la carte avant de confirmer.]
confirm_it_there: ["Je ne peux pas confirmer à votre place : appuyez sur « Confirmer » sur la carte."]
left_as_it_was: ["Cette demande est retirée elle aussi, et la commande est inchangée."]
in_the_catalogue: ["Le catalogue indique toujours ceci :", "Voici tout ce que me dit le catalogue :"]
ask_another: ["Parlez-vous d'un exemplaire différent de celui déjà traité ?"]
ask_note: ["Pouvez-vous appuyer sur la note à supprimer ?"]
offer_note: ["Est-ce bien la note à conserver : « {note} » ?", "Appuyez sur le bouton pour que je retienne ceci : « {note} ». D'accord ?"]

see_card:
  - J'ai préparé votre demande de retour. Vérifiez-la sur la carte ci-dessus, puis choisissez-y la solution qui vous convient.
  - Voici une nouvelle carte, d'après ce que vous venez de me dire. Relisez-la, puis faites votre choix.
  - La dernière carte ci-dessus tient compte de votre message. Rien ne se fait sans votre confirmation.
  - J'ai établi la demande telle qu'elle est maintenant. Regardez la carte avant de choisir.
  - Cette carte, la plus récente, est prête à être vérifiée et confirmée.
card_again: ["Votre carte est de retour juste au-dessus, et vous attend toujours.", "Je ne peux pas appuyer à votre place : revoici la carte."]
how_to_change:
  - Corrigez-y les articles au besoin, ou renoncez-y avec « {button} ».
  - Elle reste là tant que vous n'avez pas choisi, ou appuyé sur « {button} ».
card_still_open: [La carte ci-dessus attend toujours votre choix., Vous pouvez revenir à votre carte quand vous voulez.]
forgotten: [Cette note est effacée elle aussi., J'ai également supprimé celle-là.]
confirm_on_card: [Ceci attend aussi votre confirmation sur sa carte., Une autre carte est à confirmer ci-dessus.]
photo_received: ["Cette photo est arrivée elle aussi, pour notre équipe.", J'ai ajouté une photo de plus pour l'équipe.]
photos_received: ["Ces photos sont arrivées elles aussi, pour notre équipe.", J'ai ajouté d'autres photos pour l'équipe.]
pdf_received: ["Ce document est arrivé lui aussi, pour notre équipe."]
pdfs_received: ["Ces documents sont arrivés eux aussi, pour notre équipe."]

prove_address:
  - Je m'en occupe dès que vous aurez confirmé votre adresse e-mail, dans le formulaire sous cette conversation.
  - Vos commandes me restent cachées tant que le formulaire ci-dessous n'a pas vérifié votre adresse. Il vous envoie un code à six chiffres.
proof_needed: ["Sans le formulaire ci-dessous, je ne peux pas avancer sur une commande.", Le formulaire sous notre conversation est mon seul moyen de savoir quelles commandes ouvrir.]
code_in_form: [Ces chiffres ne comptent que dans la case du formulaire ci-dessous. Tapez-les là et appuyez sur « Confirmer ».]
address_in_form: [Je ne peux pas envoyer le code depuis un message. Le formulaire ci-dessous le fait dès que vous y tapez votre adresse.]

nothing_more: [Cela dépasse ce que je peux faire ici., Ma réponse ne serait pas différente cette fois., Je n'ai pas d'autre moyen de vous aider sur ce point., Seule l'équipe de la boutique peut prendre la suite., "J'aimerais faire plus, mais mes outils s'arrêtent là."]
as_it_stands: [Voici mes dernières informations., Ces informations restent valables.]
nothing_new: [J'ai regardé de nouveau et le dossier n'a pas bougé., Toujours pas d'autre nouvelle que celles données plus haut.]
same_page: [Cela me ramène aussi à une page que vous avez déjà vue plus haut., Ma recherche ne donne rien que je ne vous aie déjà montré.]
heard_you: [Je vous entends., Merci pour votre message., Je vous suis., C'est bien reçu., Message bien reçu., Je vous lis bien.]
at_hand: [Cette conversation vous reste ouverte., Je peux vous aider pour une commande à tout moment., N'hésitez pas si une question vous vient., Vous savez où me trouver., Je ne bouge pas d'ici.]
at_a_loss: [Il faut ici quelqu'un de la boutique., Je vous ai dit tout ce que j'en sais., Je ne peux pas faire mieux sur ce point., Cela dépasse ce que je peux régler., L'équipe en saurait plus que moi.]
