// The toolbar's text, in the browser's language.

const ENGLISH = {
  title: 'Annotate',
  move: 'Move (drag, or use the arrow keys)',
  to: 'To',
  agent: 'the agent that controls this tab',
  pause: 'Pause',
  resume: 'Pick',
  close: 'Close and discard the draft',
  picking: 'Click an element, or use the arrow keys and Enter.',
  paused: 'Paused. The page works as usual.',
  widen: 'Select the parent element',
  comment: 'Comment',
  placeholder: 'What should change?',
  keys: 'Enter adds · Shift+Enter breaks the line',
  crop: 'Attach a screenshot',
  cancel: 'Cancel',
  add: 'Add',
  adding: 'Adding…',
  added: '# added',
  empty: 'Write a comment first.',
  failed: 'Not delivered: # Your comment is kept.',
  unpicked: 'Pick the element for this comment.',
  noCrop: 'The element could not be captured. Pick it again, or add without a screenshot.',
  full: 'Too many annotations are waiting. Ask the agent to collect them, then add this one.',
  silent: 'The agent has not answered. Your comment is kept.',
};

/** @type {typeof ENGLISH} */
const CHINESE = {
  title: '批注',
  move: '移动（拖动或使用方向键）',
  to: '发送到',
  agent: '控制此标签页的智能体',
  pause: '暂停',
  resume: '选取',
  close: '关闭并清除草稿',
  picking: '点击页面元素，或使用方向键和 Enter 选取。',
  paused: '已暂停，可以正常操作页面。',
  widen: '选择父元素',
  comment: '说明',
  placeholder: '需要怎样修改？',
  keys: 'Enter 添加 · Shift+Enter 换行',
  crop: '附上局部截图',
  cancel: '取消',
  add: '添加',
  adding: '正在添加…',
  added: '已添加 # 条',
  empty: '请先填写说明。',
  failed: '发送失败：# 填写的内容已保留。',
  unpicked: '请为这条说明选择元素。',
  noCrop: '无法截取该元素。请重新选择，或不附截图直接添加。',
  full: '待读取的批注过多。请先让智能体读取，再添加这一条。',
  silent: '智能体没有响应，填写的内容已保留。',
};

const LANGUAGE = navigator.language.startsWith('zh') ? 'zh-CN' : 'en';
const WORDS = LANGUAGE === 'en' ? ENGLISH : CHINESE;
