import { posix } from 'node:path';
import ts from 'typescript';

export interface Import {
  /** The importing file, as a path from the root. */
  readonly from: string;
  /** A path from the root, or the name of a package or of one of Node's modules. */
  readonly to: string;
  readonly isLocal: boolean;
}

export function parseSource(path: string, text: string): ts.SourceFile {
  return ts.createSourceFile(path, text, {
    languageVersion: ts.ScriptTarget.Latest,
    jsDocParsingMode: ts.JSDocParsingMode.ParseNone,
  });
}

/** Every import of a file: static, dynamic, of types, and by `export … from`. */
export function importsOf(source: ts.SourceFile): Import[] {
  const from = source.fileName;
  const imports: Import[] = [];
  source.forEachChild(function visit(node) {
    const specifier = specifierOf(node);
    if (specifier && ts.isStringLiteralLike(specifier)) {
      const isLocal = specifier.text.startsWith('.');
      const to = isLocal ? posix.join(from, '..', specifier.text) : specifier.text.replace(/^node:/, '');
      imports.push({ from, to, isLocal });
    }
    node.forEachChild(visit);
  });
  return imports;
}

function specifierOf(node: ts.Node): ts.Node | undefined {
  if (ts.isImportDeclaration(node) || ts.isExportDeclaration(node)) return node.moduleSpecifier;
  if (ts.isImportTypeNode(node) && ts.isLiteralTypeNode(node.argument)) return node.argument.literal;
  const isDynamic = ts.isCallExpression(node) && node.expression.kind === ts.SyntaxKind.ImportKeyword;
  return isDynamic ? node.arguments[0] : undefined;
}

/** The module's variables that can be assigned, or that start as an empty collection and so will be filled. */
export function stateOf(source: ts.SourceFile): string[] {
  return source.statements.filter(ts.isVariableStatement).flatMap(({ declarationList }) =>
    declarationList.declarations
      .filter(({ initializer }) => {
        const isEmpty = /^new (Weak)?(Map|Set)(<.*>)?\(\)$/s.test(initializer?.getText(source) ?? '');
        return isEmpty || !(declarationList.flags & ts.NodeFlags.Const);
      })
      .map(({ name }) => name.getText(source)),
  );
}
