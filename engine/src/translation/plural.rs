//! The `Plural-Forms` of a PO file's header: which form of a translation goes with a number.
//!
//! The rule is an expression of C in one unsigned variable, such as `n%10==1 && n%100!=11 ? 0 : 1`.

use std::str::FromStr;

use anyhow::{Context, Result, bail, ensure};

/// The limit is several times the longest rule of any language. It bounds the depth of recursion
/// too.
const MAX_RULE_BYTES: usize = 1000;
const MAX_NESTING: usize = 32;

/// A binary operation, which gives `None` on dividing by zero.
type Operation = fn(u64, u64) -> Option<u64>;

/// The operators by precedence, from the loosest to the tightest. A sign comes before any that it
/// begins with.
const OPERATORS: [&[(&str, Operation)]; 4] = [
    &[("==", |a, b| Some((a == b).into())), ("!=", |a, b| Some((a != b).into()))],
    &[
        ("<=", |a, b| Some((a <= b).into())),
        (">=", |a, b| Some((a >= b).into())),
        ("<", |a, b| Some((a < b).into())),
        (">", |a, b| Some((a > b).into())),
    ],
    &[("+", |a, b| Some(a.wrapping_add(b))), ("-", |a, b| Some(a.wrapping_sub(b)))],
    &[("*", |a, b| Some(a.wrapping_mul(b))), ("/", u64::checked_div), ("%", u64::checked_rem)],
];

enum Expression {
    Count,
    Number(u64),
    Binary(Operation, Box<[Self; 2]>),
    /// A condition, the value if it is not zero, and the value if it is.
    Choice(Box<[Self; 3]>),
}

impl Expression {
    fn choice(condition: Self, then: Self, otherwise: Self) -> Self {
        Self::Choice([condition, then, otherwise].into())
    }

    /// 1 if this is not zero, and otherwise 0.
    fn truth(self) -> Self {
        Self::choice(self, Self::Number(1), Self::Number(0))
    }

    fn value(&self, count: u64) -> Option<u64> {
        match self {
            Self::Count => Some(count),
            Self::Number(number) => Some(*number),
            Self::Binary(operation, sides) => {
                operation(sides[0].value(count)?, sides[1].value(count)?)
            }
            Self::Choice(parts) => {
                parts[if parts[0].value(count)? == 0 { 2 } else { 1 }].value(count)
            }
        }
    }
}

pub(super) struct PluralRule(Expression);

/// The default rule is that of English, as in gettext.
impl Default for PluralRule {
    fn default() -> Self {
        let sides = [Expression::Count, Expression::Number(1)];
        Self(Expression::Binary(|a, b| Some((a != b).into()), sides.into()))
    }
}

impl PluralRule {
    /// The form for a count. As in gettext, it is the first if the rule names none that there is.
    pub(super) fn choose<'a, T>(&self, forms: &'a [T], count: u64) -> Option<&'a T> {
        let index = self.0.value(count).and_then(|it| usize::try_from(it).ok());
        index.and_then(|it| forms.get(it)).or(forms.first())
    }
}

impl FromStr for PluralRule {
    type Err = anyhow::Error;

    fn from_str(field: &str) -> Result<Self> {
        let mut settings = field.split(';').filter_map(|it| it.split_once('='));
        let (_, rule) = settings
            .find(|it| it.0.trim().ends_with("plural"))
            .context("it needs a rule, as in `nplurals=2; plural=n != 1;`")?;
        ensure!(rule.len() <= MAX_RULE_BYTES, "a rule may have {MAX_RULE_BYTES} bytes");
        let mut parser = Parser { rest: rule.trim_start(), nesting: 0 };
        let expression = parser.conditional()?;
        ensure!(parser.rest.is_empty(), "expected the end of the rule at {:?}", parser.rest);
        Ok(Self(expression))
    }
}

struct Parser<'a> {
    rest: &'a str,
    nesting: usize,
}

impl Parser<'_> {
    fn take(&mut self, sign: &str) -> bool {
        self.rest.strip_prefix(sign).inspect(|rest| self.rest = rest.trim_start()).is_some()
    }

    fn expect(&mut self, sign: &str) -> Result<()> {
        ensure!(self.take(sign), "expected `{sign}` at {:?}", self.rest);
        Ok(())
    }

    fn nested(&mut self, parse: fn(&mut Self) -> Result<Expression>) -> Result<Expression> {
        ensure!(self.nesting < MAX_NESTING, "a rule may nest {MAX_NESTING} deep");
        self.nesting += 1;
        parse(self).inspect(|_| self.nesting -= 1)
    }

    fn conditional(&mut self) -> Result<Expression> {
        let mut condition = self.conjunction()?;
        while self.take("||") {
            condition =
                Expression::choice(condition, Expression::Number(1), self.conjunction()?.truth());
        }
        if !self.take("?") {
            return Ok(condition);
        }
        let then = self.nested(Self::conditional)?;
        self.expect(":")?;
        Ok(Expression::choice(condition, then, self.nested(Self::conditional)?))
    }

    fn conjunction(&mut self) -> Result<Expression> {
        let mut all = self.binary(0)?;
        while self.take("&&") {
            all = Expression::choice(all, self.binary(0)?.truth(), Expression::Number(0));
        }
        Ok(all)
    }

    fn binary(&mut self, level: usize) -> Result<Expression> {
        let Some(operators) = OPERATORS.get(level) else { return self.operand() };
        let mut left = self.binary(level + 1)?;
        while let Some(&(_, operation)) = operators.iter().find(|it| self.take(it.0)) {
            left = Expression::Binary(operation, [left, self.binary(level + 1)?].into());
        }
        Ok(left)
    }

    fn operand(&mut self) -> Result<Expression> {
        if self.take("n") {
            return Ok(Expression::Count);
        }
        if self.take("!") {
            let operand = self.nested(Self::operand)?;
            return Ok(Expression::choice(operand, Expression::Number(0), Expression::Number(1)));
        }
        if self.take("(") {
            let inner = self.nested(Self::conditional)?;
            return self.expect(")").map(|()| inner);
        }
        let digits = self.rest.split(|it: char| !it.is_ascii_digit()).next().unwrap_or_default();
        let Ok(number) = digits.parse() else {
            bail!("expected `n` or a number at {:?}", self.rest)
        };
        self.take(digits);
        Ok(Expression::Number(number))
    }
}

#[cfg(test)]
mod tests {
    use super::PluralRule;

    fn forms(rule: &str, counts: &[u64]) -> Vec<usize> {
        let rule: PluralRule = format!("nplurals=6; plural={rule};").parse().unwrap();
        counts.iter().map(|&count| *rule.choose(&[0, 1, 2, 3, 4, 5], count).unwrap()).collect()
    }

    #[test]
    fn a_rule_has_the_meaning_that_it_has_in_c() {
        let polish = "(n==1 ? 0 : n%10>=2 && n%10<=4 && (n%100<10 || n%100>=20) ? 1 : 2)";
        assert_eq!(forms(polish, &[0, 1, 2, 5, 12, 22, 101]), [2, 0, 1, 2, 2, 1, 2]);
        assert_eq!(forms("n > 1", &[0, 1, 2]), [0, 0, 1]);
        assert_eq!(forms("9 - n - 2 * 2 / 2 + !n", &[0, 3, 7]), [0, 4, 0]);
        assert_eq!(forms("n == 0 || 4 / n && 7", &[0, 2, 5]), [1, 1, 0]);
        assert_eq!(forms("4 / n", &[0, 2]), [0, 2]);
    }

    #[test]
    fn a_rule_that_cannot_be_read_is_refused() {
        let fault =
            |rule: &str| format!("plural={rule}").parse::<PluralRule>().err().unwrap().to_string();
        assert_eq!(fault("EXPRESSION"), "expected `n` or a number at \"EXPRESSION\"");
        assert_eq!(fault("n ? 1"), "expected `:` at \"\"");
        assert_eq!(fault("n = 1"), "expected the end of the rule at \"= 1\"");
        assert_eq!(fault(&"(".repeat(900)), "a rule may nest 32 deep");
    }
}
