//! The words of records, in English, German, French, Spanish, Portuguese, Italian, Dutch, Russian,
//! Japanese, Chinese and Korean. Each list is in that order, and parts its phrases with commas.

use unicode_normalization::UnicodeNormalization;

/// What a labelled value is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Label {
    Status,
    Date,
    Deciders,
    Author,
    Tags,
    /// A heading over such values.
    Metadata,
}

const LABELS: [(Label, &str); 6] = [
    (
        Label::Status,
        "status,state,decision status,adr status,current status,status history,zustand,\
         entscheidungsstatus,statut,état,etat,estado,estatus,situação,stato,toestand,статус,состояние,\
         ステータス,状態,状況,状态,狀態,决策状态,상태",
    ),
    (
        Label::Date,
        "date,decision date,created,revdate,datum,fecha,data,дата,日付,決定日,作成日,日期,날짜,일자,작성일",
    ),
    (
        Label::Deciders,
        "deciders,decider,decision makers,entscheider,décideurs,decisores,decisori,beslissers,\
         決定者,决策者,결정자",
    ),
    (
        Label::Author,
        "authors,author,author s,autor,autoren,auteur,auteurs,autores,autore,autori,автор,авторы,\
         作成者,著者,作者,작성자",
    ),
    (Label::Tags, "tags"),
    (
        Label::Metadata,
        "metadata,meta,header,document information,metadaten,métadonnées,metadatos,metadados,\
         metadati,метаданные,メタデータ,元数据,메타데이터",
    ),
];

/// What the words of a status say.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Meaning {
    Proposed,
    Accepted,
    Rejected,
    Deprecated,
    Superseded,
    /// This record takes the place of another.
    Supersedes,
    /// "Ersetzt durch ADR 7" is superseded, and "Ersetzt ADR 3" supersedes.
    Replaced,
    /// Another record changes this one, which still holds.
    Amended,
}

const MEANINGS: [(Meaning, &str); 8] = [
    (
        Meaning::Proposed,
        "proposed,proposal,provisional,draft,drafted,candidate,pending,on hold,deferred,postponed,in review,\
         under review,under discussion,in discussion,rfc,wip,work in progress,not started,to do,\
         not yet accepted,not yet approved,not yet decided,undecided,\
         vorgeschlagen,vorschlag,entwurf,offen,ausstehend,in prüfung,in diskussion,zurückgestellt,\
         proposé,proposée,proposition,brouillon,en attente,en discussion,\
         propuesto,propuesta,borrador,pendiente,en revisión,\
         proposto,proposta,rascunho,pendente,em revisão,em análise,\
         bozza,in attesa,in revisione,voorgesteld,voorstel,concept,in afwachting,\
         предложено,предложен,предложена,предложение,предлагается,черновик,на рассмотрении,отложено,\
         提案,下書き,ドラフト,草案,検討中,保留,承認待ち,未承認,レビュー中,\
         提议,提議,草稿,待定,待批准,待审核,讨论中,评审中,\
         제안,초안,검토 중,검토중,보류,승인 대기,미승인",
    ),
    (
        Meaning::Accepted,
        "accepted,approved,adopted,active,current,decided,agreed,final,implemented,done,completed,\
         akzeptiert,angenommen,beschlossen,entschieden,genehmigt,freigegeben,umgesetzt,gültig,aktiv,\
         accepté,acceptée,accepte,approuvé,approuvée,adopté,adoptée,validé,validée,actif,\
         aceptado,aceptada,aprobado,aprobada,adoptado,adoptada,vigente,implementado,implementada,activo,\
         aceito,aceita,aceite,aprovado,aprovada,adotado,adotada,ativo,\
         accettato,accettata,approvato,approvata,adottato,adottata,attivo,\
         geaccepteerd,aanvaard,aangenomen,goedgekeurd,besloten,vastgesteld,actief,\
         принято,принят,принята,утверждено,утверждён,утвержден,одобрено,действует,реализовано,\
         承認,採用,採択,受理,承諾,決定済,合意,実装済,\
         接受,采纳,採納,采用,批准,通过,通過,已决定,已实施,生效,\
         승인,채택,수락,수용,확정,결정됨",
    ),
    (
        Meaning::Rejected,
        "rejected,declined,withdrawn,abandoned,cancelled,canceled,dropped,wontfix,won t fix,won t do,\
         abgelehnt,verworfen,zurückgezogen,\
         rejeté,rejetée,refusé,refusée,abandonné,abandonnée,annulé,annulée,\
         rechazado,rechazada,descartado,descartada,cancelado,cancelada,\
         rejeitado,rejeitada,recusado,recusada,\
         rifiutato,rifiutata,respinto,respinta,scartato,scartata,annullato,annullata,\
         afgewezen,verworpen,ingetrokken,\
         отклонено,отклонён,отклонен,отклонена,отвергнуто,отменено,отменён,отменен,отозвано,\
         却下,不採用,不承認,棄却,否決,取り下げ,撤回,\
         拒绝,拒絕,否决,驳回,未通过,不采纳,未采纳,\
         거부,거절,기각,반려,철회",
    ),
    (
        Meaning::Deprecated,
        "deprecated,obsolete,archived,retired,outdated,reverted,reversed,rolled back,revoked,inactive,\
         no longer,no longer applies,no longer applicable,no longer valid,no longer relevant,\
         no longer in force,no longer in effect,veraltet,überholt,obsolet,archiviert,ungültig,nicht mehr,\
         obsolète,déprécié,dépréciée,caduc,caduque,archivé,archivée,\
         obsoleto,obsoleta,deprecado,deprecada,en desuso,archivado,archivada,derogado,derogada,\
         descontinuado,descontinuada,depreciado,depreciada,arquivado,revogado,revogada,\
         deprecato,deprecata,archiviato,archiviata,verouderd,vervallen,achterhaald,\
         устарело,устарел,устарела,устаревшее,устаревший,неактуально,\
         非推奨,廃止,廃棄,弃用,棄用,废弃,廢棄,废止,过时,作废,\
         폐기,폐지,사용 중단,지원 중단,더 이상 사용",
    ),
    (
        Meaning::Superseded,
        "superseded,superceded,superseeded,obsoleted,abgelöst,remplacé,remplacée,remplace par,\
         supplanté,supplantée,\
         reemplazado,reemplazada,sustituido,sustituida,superado,superada,substituído,substituída,\
         substituido,substituida,sostituito,sostituita,superato,superata,vervangen,\
         заменено,заменён,заменен,заменена,замещено,\
         置き換え,置換,差し替え,被取代,被替代,被替换,已取代,已替代,대체됨,대체되,대체된,로 대체,의해 대체",
    ),
    (
        Meaning::Supersedes,
        "supersedes,supercedes,superseeds,superseding,replaces,obsoletes,remplace,reemplaza,sustituye,\
         substitui,sostituisce,vervangt,заменяет,を置き換え,を置換,取代,替代,를 대체,을 대체,대체함",
    ),
    (Meaning::Replaced, "replaced,ersetzt,대체"),
    (
        Meaning::Amended,
        "amended,ergänzt,amendé,amendée,enmendado,enmendada,emendado,emendato,aangevuld,дополнено",
    ),
];

/// What may follow a status without making it the beginning of another sentence.
pub const CONNECTORS: &str = "by,on,in,as,since,at,with,per,see,because,durch,von,am,seit,par,le,depuis,\
    por,el,en,desde,pelo,pela,em,da,dal,dall,dalla,il,door,op,sinds,на,в,с,от";

/// What may stand between "supersedes" and the name of a record, or between two names.
pub const BEFORE_NAMES: &str =
    "the,and,record,decision,und,l,la,et,a,al,y,o,e,de,и,решение,решением";

pub const NEGATIONS: &str = "not,nicht,non,no,não,niet,не";

/// In scripts without spaces, these turn a phrase into something else.
pub const NEGATING_SIGNS: &str = "未,不,非,没,待,ない,ません,予定,前,미,않,안 ,예정,대기";

pub const PARTLY: &str = "partly,partially,partial,part,parts,section,sections,portion,teilweise,teilen,\
    partiellement,partie,parcialmente,parte,parzialmente,gedeeltelijk,deels,частично,части,\
    一部,部分,부분,일부";

/// These make an acceptance less than a decision.
pub const HEDGES: &str = "only,principle,previously,formerly,originally,once,if,when,unless,until,\
    pending,subject,condition,conditionally,provisionally,tentatively,informally,expected,\
    nur,grundsätzlich,vorläufig,seulement,principe,solo,sólo,principio,apenas,princípio,alleen,\
    только,условно,条件,原则,原則,조건";

/// A text in lower case with single spaces between its words, and no digits or signs.
pub fn plain(text: &str) -> String {
    let lower = text.nfkc().collect::<String>().to_lowercase();
    let words = lower.split(|c: char| !c.is_alphabetic());
    Vec::from_iter(words.filter(|word| !word.is_empty())).join(" ")
}

pub fn is_in(list: &str, plain_word: &str) -> bool {
    list.split(',').any(|known| known == plain_word)
}

/// Whether a plain text has one of a list's words anywhere.
pub fn has_any(list: &str, plain_text: &str) -> bool {
    list.split(',').any(|known| {
        if is_unspaced(known) {
            plain_text.contains(known)
        } else {
            plain_text.split(' ').any(|word| word == known)
        }
    })
}

/// The label that a text is, however it is dressed up. It may be in two languages: "状态 (Status)".
pub fn label(written: &str) -> Option<Label> {
    const LONGEST_LABEL: usize = 80;
    if written.len() > LONGEST_LABEL {
        return None;
    }
    let find = |text: &str| LABELS.iter().find(|(_, list)| is_in(list, text));
    let text = plain(written);
    let (label, _) = find(&text).or_else(|| {
        let (first, second) = text.split_once(' ')?;
        find(first).filter(|(_, list)| is_in(list, second))
    })?;
    Some(*label)
}

pub struct Phrase<'a> {
    pub meaning: Meaning,
    /// The words after it. Empty in the scripts in which the verb may come last.
    pub rest: &'a str,
}

/// The phrase that a plain text begins with, or in Japanese, Chinese and Korean the longest in it.
pub fn phrase(text: &str) -> Option<Phrase<'_>> {
    let mut found = Vec::new();
    for (meaning, list) in MEANINGS {
        for known in list.split(',') {
            if let Some(rest) = text.strip_prefix(known)
                && (rest.is_empty() || rest.starts_with(' '))
                && !is_unspaced(known)
            {
                found.push((known, meaning, rest.trim_start()));
            } else if !text.is_ascii() && is_unspaced(known) && is_affirmed(text, known) {
                found.push((known, meaning, ""));
            }
        }
    }
    let (known, meaning, rest) = found
        .into_iter()
        .max_by_key(|(known, ..)| (!is_unspaced(known), known.len()))?;
    // Chinese marks the passive before the agent: 被 ADR 7 取代.
    let is_passive = meaning == Meaning::Supersedes
        && text
            .split_once(known)
            .is_some_and(|(before, _)| before.contains(['被', '由']));
    Some(Phrase {
        meaning: if is_passive {
            Meaning::Superseded
        } else {
            meaning
        },
        rest,
    })
}

/// Whether a short text has this phrase, and does not deny it. A long one is a sentence about
/// something else.
fn is_affirmed(text: &str, known: &str) -> bool {
    const MOST_OTHER_SIGNS: usize = 10;
    let Some((before, after)) = text.split_once(known) else {
        return false;
    };
    let others = format!("{before} {after}");
    others.chars().filter(|c| !c.is_ascii()).count() <= MOST_OTHER_SIGNS
        && !NEGATING_SIGNS.split(',').any(|sign| others.contains(sign))
}

/// Whether a phrase is in a script whose words take their endings and neighbours without a space.
fn is_unspaced(phrase: &str) -> bool {
    phrase.starts_with(|c: char| c >= '\u{3040}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_phrase_is_plain_and_has_one_meaning() {
        for (meaning, list) in MEANINGS {
            for known in list.split(',') {
                assert_eq!(plain(known), known);
                assert_eq!(phrase(known).map(|it| it.meaning), Some(meaning), "{known}");
            }
        }
        for (meant, list) in LABELS {
            for known in list.split(',') {
                assert_eq!(label(known), Some(meant), "{known}");
            }
        }
    }
}
