//! The GM's news, which waits for the next report.

use crate::refusal::passage;
use crate::{MAX_LETTER, Result, Step, View, refuse};
use tercio_ids::PictureId;
use tercio_rules::campaign::PublicEvent;
use tercio_text::thousands;

/// A report has room for so many pieces of news, with so many characters in all.
const MAX_NEWS: usize = 5;
const MAX_NEWS_LENGTH: usize = 3000;

impl<'a> View<'a> {
    /// The GM's news for the next report. Until then only the GMs may read it.
    pub fn coming_news(self) -> impl Iterator<Item = &'a str> {
        let annal = self
            .war
            .annals
            .get(&self.turn())
            .filter(|_| self.viewer.is_gm);
        let news = annal.into_iter().flat_map(|annal| &annal.news);
        news.filter_map(|event| match event {
            PublicEvent::News { words, .. } => Some(words.as_str()),
            _ => None,
        })
    }

    pub fn require_room_for_news(self) -> Result<()> {
        self.viewer.require_gm("put news in the report")?;
        self.require_turns()?;
        if self.coming_news().count() >= MAX_NEWS {
            return refuse(format!(
                "The next report has {MAX_NEWS} pieces of news, which is the most. Keep this for next turn."
            ));
        }
        Ok(())
    }
}

impl Step<'_> {
    pub fn tell_everyone(&mut self, words: &str, picture: Option<PictureId>) -> Result<String> {
        self.view().require_room_for_news()?;
        let words = passage("text", words, MAX_LETTER)?;
        let earlier: usize = self
            .view()
            .coming_news()
            .map(|news| news.chars().count())
            .sum();
        let room = MAX_NEWS_LENGTH.saturating_sub(earlier);
        if words.chars().count() > room {
            return refuse(format!(
                "The next report has room for {} more characters of news. Shorten this, or keep it for next turn.",
                thousands(room as u32)
            ));
        }
        let news = PublicEvent::News {
            words: words.clone(),
            picture,
        };
        self.edit_board(|editor| editor.announce(news));
        Ok(words)
    }
}
