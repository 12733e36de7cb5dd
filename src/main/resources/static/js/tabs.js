// Tab lists that work by mouse and by arrow keys.
import { byId } from './dom.js';

/** Selects the first tab, and tells onSelect the id of each panel that is shown. */
export function tabs(list, onSelect) {
  const buttons = [...list.children];
  const select = (chosen) => {
    for (const button of buttons) {
      const panel = byId(button.getAttribute('aria-controls'));
      button.setAttribute('aria-selected', button === chosen);
      button.tabIndex = button === chosen ? 0 : -1;
      panel.hidden = button !== chosen;
      panel.setAttribute('aria-labelledby', button.id);
    }
    onSelect(chosen.getAttribute('aria-controls'));
  };
  buttons.forEach((button, index) => {
    button.addEventListener('click', () => select(button));
    button.addEventListener('keydown', (event) => {
      const target = { ArrowLeft: index - 1, ArrowRight: (index + 1) % buttons.length, Home: 0, End: -1 }[event.key];
      if (target === undefined) return;
      event.preventDefault();
      buttons.at(target).focus();
      select(buttons.at(target));
    });
  });
  select(buttons[0]);
}
