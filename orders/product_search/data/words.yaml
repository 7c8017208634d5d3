# Words that put a question without naming goods. They are compared whole, without their accents.
padding:
  fr: >-
    a ai aie aimerais aimerait alors article articles as au aujourd aussi autre autres aux auriez avais avec avez avoir
    avons acheter achete actuellement bien bientot besoin bon bonjour bonne bonsoir boutique ca cadeau cadeaux car
    catalogue ce cela celle celui ces cet cette cher chere cheres chers cherche cherchais chercher cherchons chez choix
    chose coloris combien commander comme comment connaitre cordialement coucou couleur couleurs coute coutent cout dans
    de deja demande des dire dispo dispos disponibilite disponible disponibles dites donc donner du elle elles en encore
    epuise epuisee es est et etait etes etre eu existe existent faire fais fait faites faudrait faut gamme genre
    hui ici idee idees il ils indiquer interesse interessee je jolie joli juste la le les leur lien lui ma madame
    magasin maintenant mais me meme merci mes modele modeles moi moment mon monsieur montrer montrez ne non nos notre nous
    offrir on ont ou oui par pas peu peut peux plait plus plutot pointure pointures possible pour pourrais pourriez
    pouvez prendre prix produit produits propose proposez puis quand que quel quelle quelles quelque quelques quels qui
    quoi rayon reassort recherche reste restent retour reviendra revient rupture sa salut savoir se sera ses si site
    soit son sont souhaite souhaiterais stock stocks stp suis sur svp ta taille tailles tarif te tes ton toujours tous
    tout toute toutes tres trouve trouver tu un une va vaut vend vendez vendu vendue vente version veut veux voir vos
    votre voudrais voulais vous vraiment y
  en: >-
    about after again all also am an and any anymore anything are as at availability available back be buy by can carry
    catalog catalogue cheap check cheers color colors colour colours come comes cost costs could currently dear did do
    does doesn don exist find for from get gift gifts give got has have hello help hey hi how i idea ideas if im in
    interested into is isn it item items its just kind know left let like link look looking many may me model more much
    my need needs nice no now of offer ok on one ones options or order out please pls present price priced prices product
    products purchase range really restock restocked right sale same search searching see sell selling shop should show
    size sized sizes so sold some something sort still store tell than thank thanks that the their them there these they
    thing things this those to today type us very want wanted wants was we were what whats when where whether which
    who will wish with wonder wondering would yes yet you your

# A number after one of these is a size, however small.
before_a_size: taille tailles pointure size en in du t

# They describe goods without naming any, so they alone make no near match. Each line means one thing.
qualities:
  - black noir noire
  - white blanc blanche
  - blue bleu
  - navy marine
  - red rouge
  - green vert
  - yellow jaune
  - orange
  - pink rose
  - purple violet violette mauve
  - grey gray gris
  - brown marron brun
  - beige
  - ecru
  - cream creme
  - khaki kaki
  - burgundy bordeaux
  - gold golden dore
  - silver argent argente
  - dark fonce
  - light clair
  - xxs 2xs
  - xs
  - s small petit petite
  - m medium moyen moyenne
  - l large grand grande big
  - xl
  - xxl 2xl
  - xxxl 3xl
  - long longue
  - short court courte
  - linen lin
  - cotton coton
  - wool woollen woolen laine
  - leather cuir
  - silk soie
  - velvet velours
  - cashmere cachemire
  - wood wooden bois
  - oak chene
  - brass laiton
  - ceramic ceramique
  - stoneware gres
  - men man mens homme
  - women woman womens ladies femme
  - kid child children enfant
  - cm
  - mm
  - ml
  - cl
  - kg
  - ans years

# A customer may not use the catalogue's language, or its word. These serve only if theirs finds nothing.
goods:
  - shirt chemise chemisier
  - tshirt tee
  - dress robe
  - skirt jupe
  - trousers pants pantalon
  - jumper sweater pullover pull
  - cardigan gilet
  - hoodie sweatshirt sweat
  - jacket veste blouson
  - coat manteau
  - shoes chaussures
  - trainers sneakers baskets
  - loafers mocassins moccasins
  - boots bottes bottines
  - sandals sandales
  - socks chaussettes
  - scarf echarpe foulard
  - hat chapeau
  - beanie bonnet
  - cap casquette
  - gloves gants
  - belt ceinture
  - bag sac
  - necklace collier
  - ring bague
  - watch montre
  - lamp lampe
  - candle bougie
  - mirror miroir
  - cushion coussin
  - pillow oreiller
  - blanket throw plaid couverture
  - duvet couette
  - sheet drap
  - towel serviette
  - tablecloth nappe
  - curtain rideau
  - rug tapis
  - chair chaise
  - sofa couch canape
  - mug cup tasse
  - glass verre
  - plate assiette
  - bowl bol
  - teapot theiere
  - soap savon
