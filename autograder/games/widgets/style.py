"""The boards' CSS. It sets every colour, so it suits any theme."""

STYLE = """
.bc{--ink:#f6f2e7;--soft:#b4cbc0;--well:#0e241e;--key:#2c574a;--gold:#ffd166;--mint:#7fe3b0;color-scheme:dark;
box-sizing:border-box;width:100%;max-width:440px;margin:0 auto!important;padding:min(14px,3vw);border-radius:20px;
background:#16352c;color:var(--ink);border:1px solid #3b6557}
.bc.bc *{font-family:system-ui,sans-serif;box-sizing:border-box}
.bc.bc :is([hidden],.bc-mail,.bc-outbox){display:none!important}
.bc.bc .widget-html{margin:0;overflow:visible;min-width:0}
.bc.bc .widget-html-content{font-size:15px;line-height:1.4;color:var(--ink);min-width:0;overflow-wrap:break-word}
.bc-view,.bc-stack{display:flex;flex-direction:column;gap:10px;margin:0}.bc.bc p{margin:0}
.bc-row,.bc-say,.bc form{scroll-margin:12px}
.bc-side{display:flex;gap:6px;align-items:center}.bc-wrap{flex-wrap:wrap;justify-content:center}
.bc.bc button,.bc-pick span{flex:1 1 0;min-width:0;min-height:44px;padding:2px 4px;border:0;border-radius:10px;
background:var(--key);color:var(--ink);font-size:15px;font-weight:600;line-height:1.15;cursor:pointer;
touch-action:manipulation}
.bc.bc button:hover{filter:brightness(1.15)}
.bc.bc :focus-visible,.bc-pick :focus-visible+span{outline:3px solid #fff!important;outline-offset:1px}
.bc.bc .bc-main{background:var(--gold);color:#2b2100}
.bc.bc .bc-quiet{background:none;box-shadow:inset 0 0 0 1px #4d7a6b;font-size:14px}
.bc.bc [aria-pressed=true],.bc-pick :checked+span{background:var(--ink);color:#16352c}
.bc.bc [data-type]{flex:1 0 40px;max-width:32%;font-size:20px}.bc.bc .bc-five [data-type]{flex-basis:17%;max-width:20%}
.bc.bc .bc-out,.bc-notes .bc-pick :checked+span{background:none;color:var(--soft);text-decoration:line-through 3px}
.bc-pick{position:relative;display:flex;flex:1 0 40px;max-width:72px;margin:0}
.bc-pick span{display:grid;place-items:center}
.bc.bc .bc-pick input{position:absolute;inset:0;width:100%;height:100%;margin:0;opacity:0;cursor:pointer}
.bc.bc :is(input[type=text],select,textarea){min-height:44px;width:100%;min-width:0;flex:2 1 0;padding:0 10px;
font-size:16px;border:1px solid #4d7a6b;border-radius:10px;background:var(--well);color:var(--ink);appearance:auto}
.bc.bc summary{display:list-item;padding:8px 0;cursor:pointer;font-weight:600}
.bc.bc ::placeholder{color:var(--soft)}
.bc-top{display:flex;align-items:baseline;justify-content:space-between;gap:4px 12px;flex-wrap:wrap}
.bc-legend{display:flex;flex-wrap:wrap;gap:2px 12px;font-size:13px}
.bc.bc h2{margin:0;font-size:22px;font-weight:800;color:inherit}.bc-soft{color:var(--soft);font-size:14px}
.bc-rows{display:flex;flex-direction:column;gap:5px;background:var(--well);border-radius:14px;padding:10px}
.bc-row{display:flex;align-items:center;gap:8px}.bc-row>small{width:18px;flex:none;color:var(--soft);text-align:right}
.bc-code{display:flex;gap:4px;flex:1;min-width:0}
.bc-tile{flex:0 1 54px;min-width:0;height:40px;display:grid;place-items:center;border-radius:9px;font-size:21px;
font-weight:700;background:var(--ink);color:#16352c}
.bc-empty .bc-tile,.bc-now .bc-tile{background:none;color:var(--ink);box-shadow:inset 0 0 0 1px #3b6557}
.bc-rows:has(>:nth-child(7)) .bc-empty .bc-tile{height:20px;border-radius:6px}
.bc-now .bc-tile{box-shadow:inset 0 0 0 2px var(--gold)}.bc-won .bc-tile{background:var(--mint)}
.bc-pegs{display:flex;flex-wrap:wrap;gap:3px;flex:none;max-width:113px;padding-left:8px;border-left:1px solid #3b6557}
.bc-long .bc-pegs{width:84px}.bc-long .bc-tile{font-size:min(16px,3.6vw)}.bc-long .bc-code{gap:2px}
.bc-peg{display:inline-grid;place-items:center;width:23px;height:23px;font-size:13px;font-weight:800;border-radius:50%}
.bc-B{background:var(--mint);color:#06281a}.bc-C{background:var(--gold);color:#2b2100;border-radius:5px}
.bc-X{color:var(--soft);box-shadow:inset 0 0 0 1px #4d7a6b}
.bc-say{min-height:42px;display:flex;align-items:center;padding:6px 12px;border-radius:10px;background:#1f463a}
.bc-bad{background:#ffe1db;color:#6b1607}.bc-good{background:var(--mint);color:#06281a;font-weight:700}
@media (prefers-reduced-motion:no-preference){.bc-won .bc-tile{animation:bc-hop .5s}
.bc-won .bc-tile:nth-child(even){animation-delay:.12s}}
@keyframes bc-hop{40%{transform:translateY(-9px)}}
"""
