//! What Moodle's worksheet and download say beyond names and files.

use crate::common::{Desk, SUM_PY};

const FLAGS: [&str; 4] = ["--roster", "r.csv", "--assignment", "hw.toml"];
const LATE: &str = "due = 2027-01-08T23:59:00\nzone = 'UTC'\n[late]\nper_day = '25%'\n";

#[test]
fn extensions_overrides_and_drafts_count_in_any_language() {
    let english = [
        "Identifier;Full name;Email address;Status;Allow submissions from;Due date;Cut-off date;Grade;Maximum grade;\
         Grade can be changed;Last modified (submission);Last modified (grade);Feedback comments",
        "Submitted for grading",
        "Extension granted until",
        "Draft (not submitted)",
        "January",
    ];
    let portuguese = [
        "Identificador;Nome completo;Endereço de email;Status;Permitir envios a partir de;Data de entrega;Data limite;Nota;\
         Nota máxima;Nota pode ser alterada;Última modificação (envio);Última modificação (nota);Comentários de feedback",
        "Enviado para avaliação",
        "Prorrogação concedida até",
        "Rascunho (não enviado)",
        "jan",
    ];
    for [header, sent, extended, draft, month] in [english, portuguese] {
        let desk = Desk::with_sum();
        let extension = format!("{sent} - {extended}: 15 {month} 2027, 23:59");
        let mut sheet = format!("{header}\n");
        for (id, (status, due, day)) in
            [(&*extension, 8, 11), (sent, 15, 11), (sent, 8, 9), (draft, 8, 7), (sent, 6, 7)]
                .iter()
                .enumerate()
        {
            sheet += &format!(
                "P {id};Al {id};{id}@example.org;{status};;{due} {month} 2027, 23:59;;;100,00;1;{day} {month} 2027, 10:00;-;\n"
            );
            desk.write(&format!("in/Al {id}_{id}_assignsubmission_file/a.py"), SUM_PY);
        }
        desk.write_all(&[("r.csv", &sheet), ("hw.toml", LATE)]);
        desk.grade("in", &FLAGS);
        assert_eq!(desk.totals(), ["Al 0|100", "Al 1|100", "Al 2|75", "Al 3|", "Al 4|75"], "{month}");
        desk.assert_noted("3", draft);
        desk.write("hw.toml", format!("{LATE}[settle]\ndraft = 'judged'"));
        desk.grade("in", &FLAGS).says("review -> 100");
    }
}

#[test]
fn a_teams_feedback_goes_back_under_the_groups_id() {
    let desk = Desk::with_sum();
    desk.write_all(&[
        ("in/Red_13_assignsubmission_file/a.py", SUM_PY),
        ("in/Blue_11_assignsubmission_file/a.py", "print(0)"),
    ]);
    let sheet = "Identifier,Full name,Group,Grade,Maximum Grade,Last modified (submission),Last modified (grade)\n\
        P 11,Ana Abel,Red,,10,-,-\nP 12,Bo Baker,Red,,10,-,-\nP 13,Cy Cole,Blue,,10,-,-\n";
    desk.write("r.csv", sheet);
    desk.grade("in", &FLAGS[..2]);
    assert_eq!(desk.totals(), ["Ana Abel|100", "Bo Baker|100", "Cy Cole|0"]);
    let feedback = desk.unzip("out/moodle-feedback.zip");
    assert!(feedback["Blue_11_assignsubmission_file/feedback.html"].contains("wrong answer"));
    assert!(feedback.len() == 2 && feedback.values().all(|page| !page.contains("Abel")));

    desk.write("r.csv", sheet.replace(",Group", ",Other"));
    desk.grade("in", &FLAGS[..2]).says("0 graded, 0 missing");
}

#[test]
fn online_text_is_judged_where_it_is_code() {
    let desk = Desk::with_sum();
    let typed = |id: u8, html: &str| {
        desk.write(&format!("in/S_{id}_assignsubmission_onlinetext/onlinetext.html"), html)
    };
    typed(
        1,
        "<p>def f(a, b):</p><p>&nbsp; &nbsp; return a + b</p><p>print(f(*map(int, input().split())))</p>",
    );
    typed(2, "<p>Sorry, I was ill.</p>");
    typed(3, "<p>I use print(x) as we were told.</p>");
    typed(4, "<p>I use print(x) as we were told.</p>");
    desk.write("in/S_4_assignsubmission_file/a.py", SUM_PY);
    desk.grade("in", &[]);
    assert_eq!(desk.grades(), ["1|100|graded", "2||review", "3||review", "4|100|graded"]);
}
