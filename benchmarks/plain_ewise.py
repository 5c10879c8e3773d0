"""The peer: EWISE's model and epoch in plain PyTorch, written from its description. A packed LSTM, dense labels."""

from collections import defaultdict
from collections.abc import Iterable
from copy import deepcopy

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence, pad_sequence

from gogi.arrays import IntArray, ScoreMatrix
from gogi.models.conve.joint import JointConvE
from gogi.models.conve.table import TableConvE


class PlainEwise(nn.Module):
    """Starts from the weights of `model`, so that both compute the same function."""

    def __init__(self, model: TableConvE, learning_rate: float, table_multiplier: float = 1) -> None:
        super().__init__()
        conve, self.reads_text = model.conve, isinstance(model, JointConvE)
        self.smoothing = model.config.conve.label_smoothing
        self.entities, self.relations = (
            nn.Embedding.from_pretrained(table.detach().clone(), freeze=False)
            for table in (conve.entities, conve.relations)
        )
        self.bias, self.layers = nn.Parameter(conve.bias.detach().clone()), deepcopy(conve.layers)
        if isinstance(model, JointConvE):
            forward, backward = model.encoder.directions
            self.lstm = nn.LSTM(forward.input_size, forward.hidden_size, bidirectional=True)
            reverse = {f"{name}_reverse": weights for name, weights in backward.state_dict().items()}
            self.lstm.load_state_dict(forward.state_dict() | reverse)
            self.output = deepcopy(model.encoder.output)
            self.words = model.collator.embeddings.clone()
            self.texts = torch.from_numpy(model.collator.tokens).split(model.collator.lengths.tolist())
        self.tails = defaultdict(list)
        train = model.graph.partitions["train"]
        for head, relation, tail in zip(train.heads, train.relations, train.targets, strict=True):
            self.tails[head, relation].append(tail)
        self.pairs = np.array(sorted(self.tails))
        table_group = {"params": [self.entities.weight], "lr": table_multiplier * learning_rate}
        other_group = {"params": [weights for weights in self.parameters() if weights is not self.entities.weight]}
        self.device = model.device
        self.to(self.device)
        self.optimizer = torch.optim.Adam([table_group, other_group], learning_rate)

    def forward(self, heads: IntArray, relations: IntArray) -> Tensor:
        vectors = (
            self.encode_heads(heads) if self.reads_text else self.entities(torch.from_numpy(heads).to(self.device))
        )
        relation_vectors = self.relations(torch.from_numpy(relations).to(self.device))
        image = torch.cat([vectors, relation_vectors], dim=1).view(len(heads), 1, -1, 10)
        return torch.sigmoid(self.layers(image) @ self.entities.weight.T + self.bias)

    def encode_heads(self, heads: IntArray) -> Tensor:
        texts = [self.texts[head] for head in heads]
        packed = pack_padded_sequence(self.words[pad_sequence(texts)], list(map(len, texts)), enforce_sorted=False)
        states, _ = pad_packed_sequence(self.lstm(packed)[0], padding_value=-1e9)
        return self.output(states.max(dim=0).values)

    def train_epoch(self, batches: Iterable[IntArray]) -> float:
        self.train()
        losses = []
        for batch in batches:
            pairs = self.pairs[batch]
            labels = torch.zeros(len(pairs), len(self.bias))
            for row, (head, relation) in enumerate(pairs):
                labels[row, self.tails[head, relation]] = 1
            labels = (1 - self.smoothing) * labels.to(self.device) + 1 / len(self.bias)
            self.optimizer.zero_grad()
            loss = nn.functional.binary_cross_entropy(self(*pairs.T.copy()), labels)
            loss.backward()
            self.optimizer.step()
            losses.append(loss.item())
        return float(np.mean(losses))

    @torch.no_grad()
    def score_candidates(self, heads: IntArray, relations: IntArray) -> ScoreMatrix:
        return self.eval()(heads, relations).cpu().numpy()
