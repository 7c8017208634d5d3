# Chat spellings that are too far from their word to be mended as typos.
fr:
  tps: temps
  cmb: combien
  cbien: combien
  qd: quand
  kan: quand
  koi: quoi
  pk: pourquoi
  pq: pourquoi
  pr: pour
  ds: dans
  avc: avec
  vs: vous
  ns: nous
  tt: tout
  ts: tous
  tjs: toujours
  tjr: toujours
  bcp: beaucoup
  qqch: quelque chose
  qqn: quelqu'un
  bjr: bonjour
  slt: salut
  cmd: commande
  cde: commande
  rbt: remboursement
  fdp: frais de port
  rdv: rendez-vous
  pb: problème
en:
  u: you
  ur: your
  r: are
  plz: please
  thx: thanks
  abt: about
  b4: before
  wat: what
  wen: when
  cuz: because
  cos: because
  wanna: want to
  gonna: going to
  gotta: have to
  smth: something
  tmrw: tomorrow
  acct: account
  pw: password
  pwd: password
