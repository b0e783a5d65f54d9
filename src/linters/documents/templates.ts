/** Whether a YAML file only becomes YAML once Helm, Jinja or envsubst has filled it in. */
export function isYamlTemplate(text: string): boolean {
  return /^[ \t]*\{[{%]|^[ \t-]*[\w./-]+: +(\{\{|\$\{\w+\}\s*$)/m.test(text);
}

/** Whether an HTML file holds a template language's tags. */
export function isHtmlTemplate(text: string): boolean {
  return /\{[{%]|<%|<\?php/.test(text);
}
