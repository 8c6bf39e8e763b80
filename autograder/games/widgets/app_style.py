"""The styles that only the whole app needs, and the student's own board does not."""

APP_STYLE = """
.bc.bc.bc.bc textarea{flex:none;padding:6px 10px;font-size:14px;resize:none}
.bc.bc label.bc-side{margin:0;min-height:44px}.bc.bc label.bc-side>b{flex:none;width:72px}
.bc.bc .bc-side>label.bc-side{flex:3 1 0;min-width:0}
.bc.bc .bc-side>[type=checkbox]{width:22px;height:22px;accent-color:var(--gold)}
.bc-remark{color:var(--gold)}.bc-remark:empty{margin-top:-10px}
.bc-bar{display:grid;grid-template-columns:minmax(52px,max-content) 1fr 56px;gap:4px 8px;align-items:center}
.bc-bar i{height:14px;border-radius:4px;background:var(--gold)}.bc-bar b{text-align:right}
.bc-chips{display:flex;flex-wrap:wrap;gap:6px}.bc-chip{padding:5px 10px;border-radius:9px;background:var(--key)}
.bc-line .bc-Same{box-shadow:0 0 0 1px var(--ink)}
.bc-Warm,.bc-Warmer{background:#ffb48a;color:#4a1a00}.bc-Cold,.bc-Colder{background:#b5dcff;color:#062a4a}
.bc-Found{background:var(--mint);color:#06281a}
.bc-line{position:relative;height:10px;margin:26px 10px 2px;border-radius:5px;background:var(--key)}
.bc-line b{position:absolute;top:-3px;width:16px;height:16px;margin-left:-8px;border-radius:50%}
.bc-line b:last-child::after{content:attr(title);position:absolute;bottom:17px;left:50%;transform:translateX(-50%);
color:var(--ink);white-space:nowrap}
"""
